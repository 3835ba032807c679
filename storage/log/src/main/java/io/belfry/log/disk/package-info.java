/** A replica's folder: its identity, the checks of its log, and its snapshots. */
@NullMarked
package io.belfry.log.disk;

import org.jspecify.annotations.NullMarked;
