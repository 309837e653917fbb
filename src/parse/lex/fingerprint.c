#include "parse/lex/fingerprint.h"

/* Returns the first token that is not a stamp. */
static const struct token *plan_stamps(struct lexed *lexed)
{
	struct print_plan *plan = &lexed->print;
	const struct token *token = lexed->tokens;
	int uptimes = 0;
	int dates = 0;
	for (; token < lexed->tokens + lexed->token_count && token->role == ROLE_STAMP; token++) {
		for (const struct number_site *site = token->numbers;
		     site < token->numbers + token->number_count; site++) {
			int16_t index = (int16_t)site->index;
			if (site->field == F_UPTIME || site->field == F_TICKS) {
				plan->at = (int16_t)(uptimes++ ? plan->at : index);
			} else if (site->form == SITE_DATE || site->field == F_TIME) {
				plan->date = (int16_t)(dates++ ? plan->date : index);
			} else if (site->field == F_GC_ID) {
				plan->id = index;
			}
			plan->message = (uint16_t)(index + (site->form == SITE_DATE ? 2 : 1));
		}
	}
	if (!uptimes) {
		plan->at = plan->date;
	}
	/* Where two threads' stamps came out together, a date may not be that of the uptime. */
	if (uptimes != 1 || dates != 1) {
		plan->date = NO_VALUE;
	}
	return token;
}

static bool ends_record(const struct lexed *lexed, const struct token *token)
{
	return token->role == ROLE_PAUSE || token->role == ROLE_SAFEPOINT ||
	       token->role == ROLE_CONCURRENT ||
	       (token->role == ROLE_CLOSE && lexed->dialect == DIALECT_LEGACY);
}

static void plan_token(struct lexed *lexed, const struct token *token)
{
	struct print_plan *plan = &lexed->print;
	plan->seed = fingerprint_mix(plan->seed, (uintptr_t)token->rule + token->role);
	plan->takes_turns |= lexed->dialect == DIALECT_LEGACY && token->meaning.kind == KIND_CYCLE;
	for (size_t i = 0; i < token->text_count; i++) {
		plan->seed = fingerprint_mix(plan->seed, (uintptr_t)token->texts[i].name);
	}
	for (const struct number_site *site = token->numbers;
	     site < token->numbers + token->number_count; site++) {
		if (lexed->dialect == DIALECT_OPENJ9 && site->form == SITE_DATE) {
			plan->at = (int16_t)site->index;
		} else if (token->role == ROLE_CYCLE || token->role == ROLE_SAMPLE) {
			plan->duration = (int16_t)site->index; /* these may have only sizes */
		} else if (site->field == F_DURATION && ends_record(lexed, token)) {
			plan->duration = (int16_t)site->index;
			plan->may_recur = token->role == ROLE_CONCURRENT ||
			                  (token->role == ROLE_SAFEPOINT && token->number_count < 3);
		}
	}
}

void fingerprint_plan(struct lexed *lexed)
{
	struct print_plan *plan = &lexed->print;
	*plan = (struct print_plan){
		.at = NO_VALUE, .date = NO_VALUE, .id = NO_VALUE, .duration = NO_VALUE
	};
	const struct token *token = plan_stamps(lexed);
	const struct token *end = lexed->tokens + lexed->token_count;
	plan->role = token < end ? token->role : ROLE_STAMP;
	plan->is_ordered = plan->role == ROLE_PAUSE || plan->role == ROLE_PAUSE_START ||
	                   plan->role == ROLE_SAFEPOINT || plan->role == ROLE_BANNER;
	plan->heads_log = plan->role == ROLE_BANNER || plan->role == ROLE_FILE_OPENED;
	for (; token < end; token++) {
		plan_token(lexed, token);
	}
	/* An application's lines have stamps too. */
	if (!lexed->has_rule && !lexed->has_id &&
	    !(lexed->dialect == DIALECT_UNIFIED && lexed->decorators & HAS_UPTIME)) {
		plan->at = plan->date = NO_VALUE;
	}
}
