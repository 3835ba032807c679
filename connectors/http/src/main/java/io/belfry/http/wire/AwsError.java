package io.belfry.http.wire;

/** The kinds of refusal, each with its status and code in SQS, SNS and S3. */
public enum AwsError {
    UNSIGNED("403 MissingAuthenticationToken", "403 MissingAuthenticationToken", "403 AccessDenied"),
    INCOMPLETE_SIGNATURE("400 IncompleteSignature", "400 IncompleteSignature", "400 AuthorizationHeaderMalformed"),
    UNKNOWN_KEY("403 InvalidClientTokenId", "403 InvalidClientTokenId", "403 InvalidAccessKeyId"),
    WRONG_SIGNATURE("403 SignatureDoesNotMatch"),
    EXPIRED("403 RequestExpired", "403 RequestExpired", "403 RequestTimeTooSkewed"),
    DENIED("403 AccessDenied", "403 AuthorizationError", "403 AccessDenied"),
    MISSING_ACTION("400 MissingAction"),
    UNKNOWN_ACTION("400 InvalidAction", "400 InvalidAction", "501 NotImplemented"),
    UNSUPPORTED(
            "400 UnsupportedOperation AWS.SimpleQueueService.UnsupportedOperation",
            "400 InvalidParameter",
            "501 NotImplemented"),
    MALFORMED_QUERY("400 MalformedQueryString", "400 MalformedQueryString", "400 InvalidURI"),
    MALFORMED_XML("400 MalformedXML"),
    MISSING("400 MissingParameter", "400 InvalidParameter", "400 InvalidArgument"),
    INVALID("400 InvalidParameterValue", "400 InvalidParameter", "400 InvalidArgument"),
    TOO_LARGE("400 InvalidParameterValue", "400 InvalidParameter", "400 MaxMessageLengthExceeded"),
    INVALID_ATTRIBUTE_NAME("400 InvalidAttributeName"),
    INVALID_ATTRIBUTE_VALUE("400 InvalidAttributeValue", "400 InvalidParameter", "400 InvalidArgument"),
    QUEUE_EXISTS("400 QueueNameExists QueueAlreadyExists"),
    NO_SUCH_TOPIC(
            "400 QueueDoesNotExist AWS.SimpleQueueService.NonExistentQueue", "404 NotFound", "400 InvalidArgument"),
    NO_SUCH_BUCKET("404 NoSuchBucket"),
    NO_SUCH_BINDING("404 NoSuchKey"),
    INVALID_HANDLE("400 ReceiptHandleIsInvalid"),
    NOT_IN_FLIGHT("400 MessageNotInflight AWS.SimpleQueueService.MessageNotInflight"),
    EMPTY_BATCH("400 EmptyBatchRequest AWS.SimpleQueueService.EmptyBatchRequest"),
    TOO_MANY_ENTRIES("400 TooManyEntriesInBatchRequest AWS.SimpleQueueService.TooManyEntriesInBatchRequest"),
    REPEATED_ID("400 BatchEntryIdsNotDistinct AWS.SimpleQueueService.BatchEntryIdsNotDistinct"),
    INVALID_ID("400 InvalidBatchEntryId AWS.SimpleQueueService.InvalidBatchEntryId"),
    BATCH_TOO_LARGE("400 BatchRequestTooLong AWS.SimpleQueueService.BatchRequestTooLong"),
    OVER_LIMIT("400 OverLimit", "400 OverLimit", "400 InvalidArgument"),
    UNAVAILABLE("503 ServiceUnavailable"),
    INTERNAL("500 InternalFailure", "500 InternalError", "500 InternalError");

    /** An error's status and name, and the code that SQS's Query protocol has for it. */
    record Spelling(int status, String name, String queryCode) {}

    private final String sqs;
    private final String sns;
    private final String s3;

    AwsError(String everywhere) {
        this(everywhere, everywhere, everywhere);
    }

    AwsError(String sqs, String sns, String s3) {
        this.sqs = sqs;
        this.sns = sns;
        this.s3 = s3;
    }

    /** Its code in the result of an SQS batch. */
    public String entryCode() {
        return in(Dialect.SQS_QUERY).queryCode();
    }

    Spelling in(Dialect dialect) {
        String[] words = (switch (dialect) {
                    case SQS_JSON, SQS_QUERY -> sqs;
                    case SNS -> sns;
                    case S3 -> s3;
                })
                .split(" ", -1);
        return new Spelling(Integer.parseInt(words[0]), words[1], words[words.length - 1]);
    }
}
