/** What each SQS, SNS and S3 call does. */
@NullMarked
package io.belfry.http.actions;

import org.jspecify.annotations.NullMarked;
