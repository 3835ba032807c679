/** Turns what the operator typed into values, or says what is wrong with it. */
@NullMarked
package io.belfry.shell.input;

import org.jspecify.annotations.NullMarked;
