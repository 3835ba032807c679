/** Puts the servlet on the HTTP whiteboard. */
@NullMarked
package io.belfry.http.osgi;

import org.jspecify.annotations.NullMarked;
