# Bash completion for faltung. The commands and flags are read from its own help, so they cannot fall behind.
_faltung() {
  local word=${COMP_WORDS[COMP_CWORD]} command=() choices=
  ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
  if [[ $word == -* ]]; then
    choices=$("$1" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
  elif ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -nE '/^subcommands:/I,$s/^  ([a-z]+) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _faltung faltung
