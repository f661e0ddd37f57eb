// The game's own effect: red rises from left to right.
#pragma once
#include <tileshade/effect.h>

typedef struct ramp {
    tsh_effect effect;
    float green;
} ramp;
TSH_DECLARE_PROGRAM(ramp);
