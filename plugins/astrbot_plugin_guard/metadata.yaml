name: astrbot_plugin_guard
display_name: 回复守卫
desc: 发送前检查模型的回复，拦下编造的记忆、记错的约定、越界和复读，并让模型重写一次。检查在本机完成。
version: 0.1.0
author: reply-guard
astrbot_version: ">=4.29"
