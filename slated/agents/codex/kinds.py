"""The kinds of record that Codex writes and that may go unread. `doctor` names any other that does."""

# By a line's own type.
LINES = frozenset({
    "compacted", "dynamic_tools_updated", "inter_agent_communication", "inter_agent_communication_metadata",
    "realtime_item", "retained_context", "security_risk_score", "token_usage_record", "turn_context", "world_state",
})  # fmt: skip
# In an `event_msg`.
EVENTS = frozenset({
    "agent_reasoning_raw_content", "collab_agent_interaction_end", "collab_agent_spawn_end", "collab_close_end",
    "collab_resume_end", "collab_waiting_end", "context_compacted", "dynamic_tool_call_request",
    "dynamic_tool_call_response", "entered_review_mode", "exited_review_mode", "guardian_assessment",
    "image_generation_end", "thread_goal_updated", "thread_queue_changed", "thread_rolled_back",
    "thread_settings_applied", "undo_completed", "view_image_tool_call", "web_search_end",
})  # fmt: skip
# In a `response_item`.
RESPONSES = frozenset({
    "agent_message", "compaction", "compaction_summary", "compaction_trigger", "configuration_update",
    "context_compaction", "image_generation_call", "tool_search_call", "tool_search_output", "web_search_call",
})  # fmt: skip
# In an `item_completed` event.
ITEMS = frozenset({
    "AgentMessage", "CollabAgentToolCall", "ContextCompaction", "DynamicToolCall", "EnteredReviewMode",
    "ExitedReviewMode", "Extension", "FunctionCallOutput", "HookPrompt", "ImageGeneration", "ImageView", "Reasoning",
    "WebSearch",
})  # fmt: skip
