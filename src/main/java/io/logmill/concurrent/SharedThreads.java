package io.logmill.concurrent;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The thread pools of a service. Idle threads end by themselves, so there is nothing to close.
 *
 * @param sinks the pool that carries records into the stores
 * @param spools the pool that writes requests to disk; it is separate so that no acknowledgement waits behind a sink
 * @param upkeep the pool that loads pipelines and does background maintenance
 */
public record SharedThreads(Workers sinks, Workers spools, Workers upkeep) {
    public static SharedThreads create() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Daemons.named("timer"));
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(10, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
        int cores = Runtime.getRuntime().availableProcessors();
        return new SharedThreads(
                new Workers("sinks", cores + 2, timer),
                new Workers("spools", cores + 2, timer),
                new Workers("upkeep", 2, timer));
    }
}
