/** Access keys, and the signatures made with them. */
@NullMarked
package io.belfry.http.access;

import org.jspecify.annotations.NullMarked;
