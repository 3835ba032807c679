package io.belfry.runtime.internal;

import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that runs on an executor, never twice at once, and at least once after each signal. Safe for any thread. */
public final class SerialTask {
    private static final Logger LOG = LoggerFactory.getLogger(SerialTask.class);

    private static final int IDLE = 0;
    private static final int RUNNING = 1;
    private static final int DUE = 2;

    private final AtomicInteger state = new AtomicInteger(IDLE);
    private final Executor executor;
    private final Runnable work;
    private final Runnable runner = this::run;

    public SerialTask(Executor executor, Runnable work) {
        this.executor = executor;
        this.work = work;
    }

    /** Asks for a run, which sees what the caller has published. Cheap when one is already due. */
    public void signal() {
        if (state.get() != DUE && state.getAndSet(DUE) == IDLE) {
            executor.execute(runner);
        }
    }

    private void run() {
        do {
            state.set(RUNNING);
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                LOG.error("A task of Belfry failed; it runs again when there is more to do.", e);
            }
        } while (!state.compareAndSet(RUNNING, IDLE) && staysOnThisThread());
    }

    /** Whether a run that became due meanwhile goes on here; if not, it has been put behind the executor's others. */
    private boolean staysOnThisThread() {
        if (executor instanceof ThreadPoolExecutor pool && pool.getQueue().isEmpty()) {
            return true;
        }
        executor.execute(runner);
        return false;
    }
}
