const ruleId = (finding) => `${finding.check}/${finding.rule}`;

// Spans count code points, as Python does. Where they overlap, a block shows over a note.
function highlighted(text, findings) {
  const characters = Array.from(text);
  const edges = new Set([0, characters.length, ...findings.flatMap((finding) => finding.span)]);
  const cuts = [...edges].sort((a, b) => a - b);
  return cuts.slice(1).map((end, n) => {
    const piece = characters.slice(cuts[n], end).join("");
    const over = findings.find(({ span }) => span[0] <= cuts[n] && end <= span[1]);
    return over ? element("mark", over.level, piece) : piece;
  });
}

function bubble(role, name, pieces, emphasis = "") {
  const words = pieces.some(Boolean) ? pieces : [muted(say("wordless"))];
  return element("div", `said ${role} ${emphasis}`, muted(name || say(role)), element("p", "", ...words));
}

function findingView(finding) {
  const labelled = (tag, label, text) => element(tag, "", muted(label), element("p", "", text));
  return element(
    "div", "finding",
    element("p", "", element("span", `level ${finding.level}`, say(finding.level)), muted(ruleId(finding))),
    element("p", "", element("strong", "", named("rules", finding.rule, finding.summary))),
    ...finding.evidence.map(({ kind, id, text }) => labelled("blockquote", `${say(kind)} ${id ?? ""}`, text)),
    finding.unchecked && element("p", "muted", say("unsettled")),
    finding.level === "block" && labelled("div", say("constraint"), finding.constraint),
  );
}

function replyView(reply, findings) {
  const around = ([role, name, text]) => bubble(role, name, [text]);
  const place = [
    reply.chat.title || reply.chat.id,
    `${reply.chat.file}:${reply.line}`,
    say("turn", reply.turn),
    reply.time,
    reply.user && say("to", reply.user),
  ];
  return element(
    "article", "card reply",
    element("p", "place muted", place.filter(Boolean).join("  ·  ")),
    element(
      "div", "talk",
      ...reply.before.map(around),
      bubble("assistant", reply.bot, highlighted(reply.text, findings), "judged"),
      ...reply.after.map(around),
    ),
    element("div", "", ...findings.map(findingView)),
  );
}

function searchable(reply) {
  const { file, id, title } = reply.chat;
  const around = [...reply.before, ...reply.after].map(([, , text]) => text);
  reply.words ??= [reply.text, reply.user, reply.time, file, id, title, ...around].join("\n").toLowerCase();
  return reply.words;
}

// The replies that pass the filters, each with those of its findings that do.
function matching(replies, { search, rule, level, chat }) {
  const wanted = (finding) =>
    (!level || finding.level === level) && (!rule || rule === finding.check || rule === ruleId(finding));
  const inChat = ({ file, line, id }) =>
    !chat || (file === chat.file && line === chat.line && id === chat.conversation);
  return replies
    .filter((reply) => inChat(reply.chat) && (!search || searchable(reply).includes(search)))
    .map((reply) => [reply, reply.findings.filter(wanted)])
    .filter(([, findings]) => findings.length);
}
