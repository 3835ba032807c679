/** The broker, assembled from plain Java parts. */
@NullMarked
package io.belfry.impl;

import org.jspecify.annotations.NullMarked;
