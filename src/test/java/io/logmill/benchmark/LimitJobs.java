package io.logmill.benchmark;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.DuckDb;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Shows what bounds the access log's whole job: the heap, the length of the input, and the disk. */
record LimitJobs(Path work, int lines, Report report) {
    /** Two services take their rounds in turns, so that both meet the same machine. */
    void smallHeap() throws Exception {
        List<Double> ofSmall = new ArrayList<>();
        List<Double> ofUsual = new ArrayList<>();
        try (Receiver small = startReceiver("-Xmx256m");
                Receiver usual = startReceiver("-Xmx512m")) {
            for (int round = 0; round < WholeJobs.ROUNDS; round++) {
                ofSmall.add(small.speedOf(1));
                ofUsual.add(usual.speedOf(1));
            }
        }
        report.compare("Access log with 256 MB of heap", Report.median(ofSmall), "512 MB", Report.median(ofUsual));
    }

    void tenfold() throws Exception {
        try (Receiver receiver = startReceiver("-Xmx512m")) {
            List<Double> once = new ArrayList<>(List.of(receiver.speedOf(1), receiver.speedOf(1)));
            double tenTimes = receiver.speedOf(10);
            once.addAll(List.of(receiver.speedOf(1), receiver.speedOf(1), receiver.speedOf(1)));
            report.compare("Access log, ten times the input", tenTimes, "the input once", Report.median(once));
        }
    }

    /** Copies the batches into a file with a sync after each, which is the least that an uncompressed spool must do. */
    void disk() throws Exception {
        for (Workload workload : List.of(Workload.ACCESS, Workload.JSON)) {
            LogFile log = LogFile.write(workload, lines, work);
            long[] bounds = log.batchBounds(WholeJobs.BATCH_LINES);
            try (FileChannel in = FileChannel.open(log.path());
                    FileChannel out = FileChannel.open(work.resolve("synced"), CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
                double speed = Report.linesPerSecond(lines, () -> {
                    for (long end : bounds) {
                        while (out.position() < end) {
                            in.transferTo(out.position(), end - out.position(), out);
                        }
                        out.force(false);
                    }
                });
                report.note("The disk alone, with a sync for each batch: " + workload, "%,.0f", speed);
            }
        }
    }

    /** Returns a service that has been warmed up. */
    private Receiver startReceiver(String heap) throws Exception {
        Path home = Files.createTempDirectory(work, "limits");
        Receiver receiver = new Receiver(
                new PackagedService(home),
                Service.addPipeline(home, Workload.ACCESS.pipeline()),
                new Sender(LogFile.write(Workload.ACCESS, lines, work), WholeJobs.BATCH_LINES),
                lines);
        receiver.service.builder().command().replaceAll(flag -> flag.startsWith("-Xmx") ? heap : flag);
        try {
            receiver.service.start();
            receiver.speedOf(WholeJobs.WARM_UP_ROUNDS);
            return receiver;
        } catch (Exception | AssertionError e) {
            receiver.close();
            throw e;
        }
    }

    private record Receiver(PackagedService service, String pipeline, Sender sender, int lines)
            implements AutoCloseable {
        /** Sends the log so many times, and returns the lines a second until all of them are committed. */
        double speedOf(int copies) throws Exception {
            double speed = Report.linesPerSecond(copies * lines, () -> {
                for (int copy = 0; copy < copies; copy++) {
                    sender.send(Sender.records(service, pipeline));
                }
                service.flush(pipeline);
            });
            assertThat(DuckDb.select("count(*)", service.table(pipeline)))
                    .containsExactly(String.valueOf(copies * lines));
            deleteRows();
            return speed;
        }

        private void deleteRows() throws IOException {
            for (Path file : DuckDb.files(service.table(pipeline), ".parquet")) {
                Files.delete(file);
            }
        }

        @Override
        public void close() {
            service.close();
        }
    }
}
