# shellcheck shell=bash
# Completion for morphflow in bash.

_morphflow() {
  local words typed
  # Bash's own list of words breaks at `=`.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
  typed=${words[-1]}
  mapfile -t COMPREPLY < <("$1" complete "${words[@]:1}" 2>/dev/null)
  # A graph may be a file too.
  if ((${#words[@]} == 3)) && [[ $typed != -* && ${words[1]} =~ ^(run|check|plan|show|submit)$ ]]; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.y*ml' -- "$typed" || true; compgen -d -S / -- "$typed")
  fi
  if [[ ${COMPREPLY[0]:-} == *[=/] ]]; then
    compopt -o nospace 2>/dev/null || true
  fi
}

complete -o default -F _morphflow morphflow
