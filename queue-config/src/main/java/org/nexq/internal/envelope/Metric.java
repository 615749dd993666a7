package org.nexq.internal.envelope;

import java.util.Map;
import java.util.TreeMap;

/** The current value of one time series. The name is the full Prometheus name. */
public record Metric(String name, String help, Type type, Map<String, String> labels, double value) {
    public enum Type {
        COUNTER,
        GAUGE
    }

    public static Metric counter(String name, String help, double value) {
        return new Metric(name, help, Type.COUNTER, Map.of(), value);
    }

    public static Metric gauge(String name, String help, double value) {
        return new Metric(name, help, Type.GAUGE, Map.of(), value);
    }

    /** This series with one more label. */
    public Metric with(String label, String labelValue) {
        Map<String, String> more = new TreeMap<>(labels);
        more.put(label, labelValue);
        return new Metric(name, help, type, more, value);
    }

    void write(EnvelopeWriter out) {
        out.text(name).text(help).constant(type);
        out.list(labels.entrySet(), (label, o) -> o.text(label.getKey()).text(label.getValue()));
        out.number(Double.doubleToLongBits(value));
    }

    static Metric read(EnvelopeReader in) {
        String name = in.text();
        String help = in.text();
        Type type = in.constant(Type.values());
        Map<String, String> labels = new TreeMap<>();
        for (int left = in.length(); left > 0; left--) {
            labels.put(in.text(), in.text());
        }
        return new Metric(name, help, type, labels, Double.longBitsToDouble(in.number()));
    }
}
