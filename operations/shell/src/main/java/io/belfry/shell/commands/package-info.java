/** The {@code belfry:*} commands and their completers, which Karaf finds by their annotations. */
@NullMarked
package io.belfry.shell.commands;

import org.jspecify.annotations.NullMarked;
