vim.api.nvim_create_user_command("Slated", function()
  require("slated").pick()
end, { desc = "Pick an agent session and show its progress" })

vim.api.nvim_create_user_command("SlatedDetails", function(command)
  require("slated").details(command.fargs[1])
end, { nargs = "?", desc = "Show the progress of this checkout's session, or of the one with this id" })

vim.api.nvim_create_user_command("SlatedDiff", function(command)
  require("slated").diff(command.fargs[1], { turn = command.bang })
end, { nargs = "?", bang = true, desc = "Show what a session changed; with ! only in this turn" })
