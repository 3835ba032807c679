package io.belfry.bench.scenarios;

import java.time.Duration;

/**
 * How long a system is run.
 *
 * @param rounds how often it is launched
 * @param measure the time of all the samples of one launch together
 */
public record RunLength(int rounds, Duration warmUp, Duration measure) {}
