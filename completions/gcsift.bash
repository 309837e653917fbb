# shellcheck shell=bash
_gcsift() {
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	local options='--format --json --output --since --until --around --width --skip --label
		--grammar --threads --help --version'
	local formats words
	case ${COMP_WORDS[1]} in
	events)
		formats='ndjson csv text'
		options+=' --follow --type --min-duration'
		;;
	timeline)
		formats='text json ndjson csv openmetrics'
		options+=' --follow --step'
		;;
	check)
		formats='text json markdown'
		options+=' --require --budget --list-metrics --baseline --tolerance --floor --fail-on --junit'
		;;
	compare) formats='text json markdown' ;;
	*)
		formats='text json markdown html prometheus'
		options+=' --follow --details'
		;;
	esac
	case $previous in
	--format) words=$formats ;;
	--type) words='pause concurrent stall safepoint' ;;
	--fail-on) words='info warning critical' ;;
	--require) words=$("$1" check --list-metrics | cut -d' ' -f1) ;;
	*)
		if [[ $current == -* ]]; then
			words=$options
		elif ((COMP_CWORD == 1)); then
			words='report events timeline check compare'
		fi
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _gcsift gcsift
