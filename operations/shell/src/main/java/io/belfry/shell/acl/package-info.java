/** Who may run the commands. */
@NullMarked
package io.belfry.shell.acl;

import org.jspecify.annotations.NullMarked;
