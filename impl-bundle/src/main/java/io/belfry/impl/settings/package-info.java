/** What an operator can set, checked whole before any of it applies. */
@NullMarked
package io.belfry.impl.settings;

import org.jspecify.annotations.NullMarked;
