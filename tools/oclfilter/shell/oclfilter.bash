# shellcheck shell=bash
_oclfilter() {
  local words
  words=$("$1" --complete-after="$3" 2>/dev/null)
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; [[ -n $words && $3 == --@(depth|border|device|format) ]] || compgen -f -- "$2")
}
complete -o filenames -F _oclfilter oclfilter
