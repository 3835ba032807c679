/** The encodings and event forms of a file to publish. */
@NullMarked
package io.belfry.model.file;

import org.jspecify.annotations.NullMarked;
