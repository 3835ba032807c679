/** Bodies that wait for a client, within bounds of memory and disk. */
@NullMarked
package io.belfry.http.spool;

import org.jspecify.annotations.NullMarked;
