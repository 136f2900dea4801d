#pragma once

#include "ui/project/project.h"

#include <QLockFile>
#include <QThreadPool>
#include <QTimer>

namespace faltung {

/// Keeps a copy of unsaved work on disk, which outlives the window only if the program dies. Each window
/// locks its own copy, so a copy whose lock can be taken is one to offer back.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// A copy that a dead program left. Holding it keeps other windows from offering it too.
    struct Orphan {
        QString path;
        std::shared_ptr<QLockFile> lock;
    };

    /// `unsavedWork` is asked on the GUI thread, and gives nothing while all is saved.
    Recovery(const QString& folder, std::function<std::optional<Project>()> unsavedWork, QObject* parent);
    /// Waits for a write that is under way, and removes the copy.
    ~Recovery() override;

    static QString usualFolder();

    /// Brings the copy up to date soon; less often where writing it takes long.
    void noteChange();

    /// The newest, if there is any.
    std::optional<Orphan> findOrphan() const;
    /// Makes the orphan this window's copy, once its work is in the window.
    void adopt(const Orphan& orphan);

signals:
    void updated();
    /// Only for the first of a run of failures.
    void failed(const QString& message);

private:
    void update();
    void finish(const QString& failure, qint64 milliseconds);

    QString m_folder;
    QString m_path;
    QLockFile m_lock;
    std::function<std::optional<Project>()> m_unsavedWork;
    QTimer m_timer;
    /// One thread, so that writes and removals happen in order.
    QThreadPool m_writer;
    bool m_hasFailed = false;
};

} // namespace faltung
