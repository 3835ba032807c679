/** JSON values and their text. */
@NullMarked
package io.belfry.model.json;

import org.jspecify.annotations.NullMarked;
