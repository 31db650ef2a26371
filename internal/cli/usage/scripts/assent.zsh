#compdef assent
# Completion of assent for zsh.
_assent() {
  local -a offered
  offered=(${(f)"$(${~words[1]} __complete -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  if (( $#offered )); then
    compadd -- $offered
  else
    compset -P '--*='
    _files
  fi
}
# From fpath this file is the function itself; when it is sourced, it must register one.
if [[ $funcstack[1] == _assent ]]; then
  _assent "$@"
else
  compdef _assent assent
fi
