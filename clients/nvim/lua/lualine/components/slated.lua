local component = require("lualine.component"):extend()

function component.update_status()
  return require("slated").statusline()
end

return component
