# shellcheck shell=bash
# Completion for bash. offtrace lists the candidates; where it has none, file names are offered.
_offtrace() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -o bashdefault -F _offtrace offtrace
