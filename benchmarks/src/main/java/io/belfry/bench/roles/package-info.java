/** What the measured JVMs do on command: flood, time, serve or simulate. */
@NullMarked
package io.belfry.bench.roles;

import org.jspecify.annotations.NullMarked;
