/** A Spring Cloud AWS application for the tests. */
@NullMarked
package io.belfry.itests.spring;

import org.jspecify.annotations.NullMarked;
