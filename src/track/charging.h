/* Splits a stop among the reasons for it, as far as the stop itself shows them. */
#ifndef CHARGING_H
#define CHARGING_H
#include "model/settings.h"

/* Fills in `charges` and F_CPU_DUE. The event's symptoms have to be marked already. */
void charge_event(struct event *event, const struct settings *settings);
#endif
