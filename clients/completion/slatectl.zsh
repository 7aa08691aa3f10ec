_slatectl() {
  local -a found=(${(f)"$($words[1] complete "${(@)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
  found=(${found//\\/\\\\})
  found=(${found//:/\\:})
  found=(${found/$'\t'/:})
  _describe slatectl found || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _slatectl slatectl
