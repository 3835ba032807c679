/** Records as JSON objects, field by field and by name. */
@NullMarked
package io.belfry.model.mapping;

import org.jspecify.annotations.NullMarked;
