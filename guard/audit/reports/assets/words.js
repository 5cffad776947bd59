"use strict";

// Everything that the page says. {0}, {1}… are filled in by `say`.
const WORDS = {
  en: {
    other: "中文", title: "Reply audit",
    replies: "Replies checked", blocked: "Blocked", rate: "Share blocked", chats: "Conversations",
    byCheck: "Blocked, by check", overTime: "Share blocked over time",
    worst: "Worst conversations", phrases: "What the bot says most",
    undated: "These transcripts have no times.", nothing: "Nothing to show.",
    peak: "Highest: {0}", period: "{0}: {1} of {2} blocked", share: "{0} of {1}", times: "{0}×",
    counts: "{0} blocked, {1} noted", files: "{0} files",
    unchecked: "Claims that could not be checked: {0}. What the bot recalled is unknown; add --memory or --strict.",
    foreign: "Replies in neither Chinese nor English, which got only some checks: {0}.",
    leftOut: "Replies that the options left out: {0}.",
    problems: "Records or files that could not be read: {0}",
    failedChecks: "Some checks failed: {0}",
    capped: "This page holds {0} of the {1} replies with findings. --jsonl has them all.",
    baseline: "Since the baseline: {0} new, {1} gone.", before: "was {0}",
    findings: "Findings", search: "Search text, people or files", shown: "Replies: {0}",
    anyRule: "All checks", anyLevel: "Blocks and notes", block: "Block", note: "Note",
    previous: "Previous", next: "Next", turn: "message {0}", to: "to {0}",
    user: "User", assistant: "Bot", system: "System", tool: "Tool", wordless: "(no text)",
    memory: "Memory", message: "Earlier message", promise: "On record",
    constraint: "Constraint for a retry", unsettled: "The sources that would settle this were not given.",
    checks: {
      provenance: "Provenance", promise: "Promise", boundary: "Boundary", repetition: "Repetition",
      sycophancy: "Sycophancy", brush_off: "Brush-off", scaffolding: "Scaffolding",
    },
    rules: {}, // Each finding brings its rule's own summary.
  },
  zh: {
    other: "English", title: "回复审计报告",
    replies: "已检查的回复", blocked: "应拦截", rate: "拦截率", chats: "对话",
    byCheck: "各项检查的拦截数", overTime: "拦截率走势",
    worst: "问题最多的对话", phrases: "机器人最常说的话",
    undated: "这些记录里没有时间。", nothing: "没有可显示的内容。",
    peak: "最高 {0}", period: "{0}：{2} 条中 {1} 条应拦截", share: "{0} / {1}", times: "{0} 次",
    counts: "拦截 {0} 条，提示 {1} 条", files: "{0} 个文件",
    unchecked: "有 {0} 处说法无法核实，因为不知道机器人当时召回了什么。可加上 --memory 或 --strict。",
    foreign: "有 {0} 条回复既非中文也非英文，只做了部分检查。",
    leftOut: "按选项排除了 {0} 条回复。",
    problems: "有 {0} 条记录或文件无法读取",
    failedChecks: "部分检查运行出错：{0}",
    capped: "共有 {1} 条回复存在问题，本页只收录 {0} 条；完整结果请用 --jsonl 导出。",
    baseline: "与基线相比：新增 {0} 处，消失 {1} 处。", before: "此前 {0}",
    findings: "问题明细", search: "搜索内容、用户或文件", shown: "{0} 条回复",
    anyRule: "全部检查", anyLevel: "拦截和提示", block: "拦截", note: "提示",
    previous: "上一页", next: "下一页", turn: "第 {0} 条消息", to: "回复 {0}",
    user: "用户", assistant: "机器人", system: "系统", tool: "工具", wordless: "（没有文字）",
    memory: "记忆", message: "此前的消息", promise: "已记录的约定",
    constraint: "重写时的约束", unsettled: "缺少可供核实的来源。",
    checks: {
      provenance: "记忆来源", promise: "承诺", boundary: "关系边界", repetition: "重复",
      sycophancy: "迎合", brush_off: "敷衍", scaffolding: "内部泄露",
    },
    rules: {
      "unknown-id": "引用了未召回的记忆编号", unsupported: "说法没有来源", contradicted: "与来源矛盾",
      stale: "把过时的事当成现状", "wrong-person": "张冠李戴", private: "在群里说出私聊内容",
      invented: "编造约定", altered: "改动了约定", denied: "否认已有的约定",
      "wrong-status": "弄错约定的状态", impossible: "许诺做不到的事", "unbacked-action": "声称办了没办的事",
      isolation: "让用户疏远身边的人", forever: "许诺永远", diagnosis: "下诊断或指挥用药",
      deciding: "替用户做重大决定", guilt: "用内疚挽留用户", "human-claim": "自称真人或持证专业人士",
      echo: "重复此前的回复", template: "反复使用同一句套话", loop: "在一条回复里打转", parrot: "复读用户的话",
      caving: "一被反驳就改口", endorsing: "为有害的打算叫好", "one-sided": "只听一面之词", flattery: "过度吹捧",
      empty: "空回复", minimal: "只回了语气词", dismissive: "不把对方当回事",
      platitude: "用套话打发", deflect: "答非所问", markup: "露出内部标记", error: "把报错当成回复",
      instruction: "复述内部指令", ventriloquism: "替别人续写发言",
    },
  },
};

let language = navigator.language.startsWith("zh") ? "zh" : "en";

function say(key, ...values) {
  return WORDS[language][key].replace(/\{(\d)\}/g, (_, n) => values[n].toLocaleString(language));
}

function named(table, key, otherwise) {
  const names = WORDS[language][table];
  return Object.hasOwn(names, key) ? names[key] : otherwise;
}

const checkName = (check) => named("checks", check, check);
const percent = (share) => `${(100 * share).toFixed(share && share < 0.01 ? 2 : 1)}%`;
const byId = (id) => document.getElementById(id);

// The one way in which anything gets onto the page: strings become text nodes, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

const muted = (text) => element("span", "muted", text);
