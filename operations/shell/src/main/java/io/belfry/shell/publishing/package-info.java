/** Publishes the events of a file or a command line, and sums up their receipts. */
@NullMarked
package io.belfry.shell.publishing;

import org.jspecify.annotations.NullMarked;
