/** The two JVMs of the scenario {@code sqs}, with a client that is light enough to leave the cores to the server. */
@NullMarked
package io.belfry.bench.sqs;

import org.jspecify.annotations.NullMarked;
