# Completion of assent for bash.
_assent() {
  local word before=("${COMP_WORDS[@]:1:COMP_CWORD-1}") typed=${COMP_WORDS[COMP_CWORD]}
  if [[ $typed == = ]]; then
    before+=("=") typed=
  fi
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$word")
  done < <("${1/#\~/$HOME}" __complete -- "${before[@]}" "$typed" 2>/dev/null)
}
complete -o default -F _assent assent
