package io.logmill.benchmark;

import io.logmill.testing.PackagedService;
import io.logmill.testing.Programs;
import io.logmill.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Measures the time until the service is ready, from the jar and in the layout that the Dockerfile makes. */
record StartJob(Path work, Report report) {
    void run() throws IOException {
        Path home = Files.createTempDirectory(work, "start");
        Path java = Programs.jdkTool("java");
        Path jar = home.resolve("app/logmill.jar");
        String archive = "-XX:SharedArchiveFile=" + home.resolve("logmill.jsa");
        Path classes = home.resolve("classes.txt");
        Programs.run(
                java, "-Djarmode=tools", "-jar", "target/logmill.jar", "extract", "--destination", jar.getParent());
        Programs.run(
                java,
                "-XX:DumpLoadedClassList=" + classes,
                "-Dspring.context.exit=onRefresh",
                "-jar",
                jar,
                "--logmill.data-dir=" + home.resolve("trial"));
        Programs.run(java, "-Xshare:dump", "-XX:SharedClassListFile=" + classes, archive, "-cp", jar);
        Service.addPipeline(home, Workload.ACCESS.pipeline());

        List<Double> fromJar = new ArrayList<>();
        List<Double> inImage = new ArrayList<>();
        for (int round = 0; round < WholeJobs.ROUNDS; round++) {
            fromJar.add(secondsUntilReady(new PackagedService(home)));
            PackagedService unpacked = new PackagedService(home).using(jar);
            unpacked.builder().command().addAll(1, List.of("-Xshare:on", archive));
            inImage.add(secondsUntilReady(unpacked));
        }
        report.note(
                "Ready after the start: in the image's layout, from the jar",
                "%.1f s, %.1f s",
                Report.median(inImage),
                Report.median(fromJar));
    }

    private static double secondsUntilReady(PackagedService service) {
        long launched = System.nanoTime();
        try (service) {
            service.start();
            return (System.nanoTime() - launched) / 1e9;
        }
    }
}
