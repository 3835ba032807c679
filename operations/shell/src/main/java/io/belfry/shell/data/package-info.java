/** The console's way to the data trees: transactions in JSON, watches and backups. */
@NullMarked
package io.belfry.shell.data;

import org.jspecify.annotations.NullMarked;
