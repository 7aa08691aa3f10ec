local M = {}

function M.check()
  vim.health.start("slated")
  if vim.fn.has("nvim-0.10") == 0 then
    return vim.health.error("Neovim 0.10 or later is needed")
  end
  local client, socket = require("slated.client"), require("slated.state").socket()
  local answered, health = false, nil
  client.get(socket, "/v1/health", nil, function(reply)
    answered, health = true, client.decode(reply)
  end)
  vim.wait(3000, function()
    return answered
  end)
  if health then
    vim.health.ok(("daemon %s answers on %s"):format(health.version, socket))
  else
    vim.health.error("no daemon answers on " .. socket, { "Run `slatectl service start`, then `slatectl doctor`" })
  end
end

return M
