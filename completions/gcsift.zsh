#compdef gcsift

local formats='text json markdown'
local -a own follow=('(-f --follow)'{-f,--follow}'[keep reading, through rotation]')

case $words[2] in
events)
	formats='ndjson csv text'
	own=($follow '--type[kinds of event]:type:_sequence compadd - pause concurrent stall safepoint'
		'--min-duration[leave out shorter events]:duration: ')
	;;
timeline)
	formats='text json ndjson csv openmetrics'
	own=($follow '--step[length of a step]:duration: ')
	;;
check)
	own=('*--require[a budget]:metric:{compadd -S "" ${${(f)"$(gcsift check --list-metrics)"}%% *}}'
		'*--budget[file of budgets]:file:_files' '--list-metrics[names for budgets]'
		'*--baseline[runs to compare with]:input:_files' '*--tolerance[least relative rise]:percent: '
		'*--floor[least absolute rise]:value: ' '--fail-on[fail on findings]:severity:(info warning critical)'
		'--junit[also write JUnit XML]:file:_files')
	;;
compare) ;;
*)
	formats+=' html prometheus'
	own=($follow '--details[all tables]')
	;;
esac

_arguments $own "--format[output format]:format:($formats)" '--json[JSON output]' \
	'(-o --output)'{-o,--output}'[write to a file]:file:_files' \
	'--since[start of the window]:time: ' '--until[end of the window]:time: ' \
	'--around[centre of the window]:time: ' '--width[width of the window]:duration: ' \
	'--skip[warm-up to leave out]:duration: ' '*--label[add a label]:key=value: ' \
	'*--grammar[more rules]:file:_files' '--threads[most threads]:number: ' \
	'(-)'{-h,--help}'[show help]' '(-)'{-V,--version}'[show the version]' \
	'1: :_alternative "commands:command:(report events timeline check compare)" "files:input:_files"' \
	'*:input:_files'
