package io.belfry.mdsal;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.dom.api.DOMMountPoint;
import org.opendaylight.mdsal.dom.api.DOMRpcResult;
import org.opendaylight.mdsal.dom.api.DOMRpcService;
import org.opendaylight.yangtools.yang.common.ErrorTag;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.common.RpcError;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes;

/** RFC 5277's {@code create-subscription} on one session, without which a device sends nothing. Safe for any thread. */
final class StreamSubscription {
    private static final QName CREATE =
            QName.create("urn:ietf:params:xml:ns:netconf:notification:1.0", "2008-07-14", "create-subscription");
    /** What a session answers that has a subscription already, from the controller or an application. */
    private static final Set<ErrorTag> ALREADY = Set.of(ErrorTag.IN_USE, ErrorTag.OPERATION_FAILED);

    private static final int RETRY_SECONDS = 10;

    private final DOMMountPoint mount;
    private volatile boolean asked;
    private volatile Optional<String> failure = Optional.empty();

    StreamSubscription(DOMMountPoint mount) {
        this.mount = mount;
    }

    /** Asks for a stream, unless that has been done. After a failure it calls {@code retry} when it may be asked again. */
    void open(String stream, Runnable retry) {
        if (asked) {
            return;
        }
        asked = true;
        var callback = new FutureCallback<DOMRpcResult>() {
            @Override
            public void onSuccess(@Nullable DOMRpcResult result) {
                Stream.ofNullable(result)
                        .flatMap(answer -> answer.errors().stream())
                        .map(RpcError::getTag)
                        .filter(tag -> !ALREADY.contains(tag))
                        .findAny()
                        .ifPresentOrElse(tag -> fail(tag.elementBody(), retry), () -> failure = Optional.empty());
            }

            @Override
            public void onFailure(Throwable cause) {
                fail(cause.getClass().getSimpleName(), retry);
            }
        };
        try {
            var input = ImmutableNodes.newContainerBuilder()
                    .withNodeIdentifier(new NodeIdentifier(QName.create(CREATE, "input")))
                    .withChild(ImmutableNodes.leafNode(QName.create(CREATE, "stream"), stream))
                    .build();
            Futures.addCallback(
                    mount.getService(DOMRpcService.class).orElseThrow().invokeRpc(CREATE, input),
                    callback,
                    MoreExecutors.directExecutor());
        } catch (RuntimeException e) {
            callback.onFailure(e);
        }
    }

    /** Why the last attempt failed, if it did. */
    Optional<String> failure() {
        return failure;
    }

    private void fail(String cause, Runnable retry) {
        failure = Optional.of(cause);
        CompletableFuture.delayedExecutor(RETRY_SECONDS, TimeUnit.SECONDS).execute(() -> {
            asked = false;
            retry.run();
        });
    }
}
