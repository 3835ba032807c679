package io.belfry.bench.scenarios;

import java.time.Duration;

/** How long a run warms up, and how long it is measured. A network engine has far more code to compile. */
public record Pace(Duration localWarmUp, Duration remoteWarmUp, Duration measure) {}
