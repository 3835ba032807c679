/** The application that {@code bin/faults} runs on each node. It notes all that it does and sees in a journal. */
@NullMarked
package io.belfry.itests.probe.client;

import org.jspecify.annotations.NullMarked;
