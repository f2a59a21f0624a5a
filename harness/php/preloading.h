// Whether a program that sets opcache.preload can have a reference without opcache.
//
// One that preloads would share each bug of preloading, and so hide it.
#pragma once

#include "harness/model/target.h"
#include "harness/php/settings.h"

namespace offtrace::harness::php {

// The nearest to preloading that plain php has: the script is required before each request.
Subject with_preloads_required(Subject subject, const Settings& settings);

// Finds out in up to three runs.
bool runs_without_preloading(Target& target, const Subject& subject, const Settings& settings,
                             const Limits& limits);

}  // namespace offtrace::harness::php
