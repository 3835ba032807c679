/** How AWS's protocols spell parameters, results and errors. */
@NullMarked
package io.belfry.http.wire;

import org.jspecify.annotations.NullMarked;
