function __slatectl_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    slatectl complete $words[2..] "$typed" 2>/dev/null
end
complete -c slatectl -f -a '(__slatectl_complete)'
