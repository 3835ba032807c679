/** What the console prints: tables, JSON, progress, and text that cannot drive a terminal. */
@NullMarked
package io.belfry.shell.output;

import org.jspecify.annotations.NullMarked;
