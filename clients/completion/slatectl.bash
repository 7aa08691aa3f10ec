_slatectl() {
  local word typed=${COMP_WORDS[COMP_CWORD]} quote=
  [[ $typed == [\"\']* ]] && quote=${typed:0:1} typed=${typed:1}
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    if [[ -z $quote ]]; then
      printf -v word %q "$word"
    elif [[ $word == *[\"\'\$\`\\!]* ]]; then
      continue # it could end the open quote, or be expanded in it
    fi
    COMPREPLY+=("$word")
  done < <("$1" complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "${typed//\\/}" 2>/dev/null)
}
complete -o default -F _slatectl slatectl
