/**
 * The commonest words of requests in Spanish, Portuguese, French, Italian, German, Dutch, Polish, Turkish, Indonesian,
 * Vietnamese, Russian, Chinese, Japanese and Korean, after the English they stand for. `*` stands for any ending.
 * Words that resemble the English need no entry, and words that mean something else in English get none.
 */
export const OTHER_LANGUAGES = `
read: leer leia ler lis lire leggi* lies lesen lees przeczytaj oku baca đọc прочит* прочти чита* 读 讀 読 읽
show: muestra* mostra* mostre montre* affiche* zeig* toon pokaż göster* tampilkan покаж* показ* 显示 查看 获取 表示 見せ 取得 보여
list: lista* liste lister elenc* lijst* daftar список перечисл* 列出 列表 一覧 목록
search: busca* busque procur* pesquis* encuentr* encontr* cherch* recherch* trouve* cerca trova* suche* finde zoek* szukaj wyszukaj znajdź bul cari* tìm найд* найти поищ* поиск* 搜索 搜尋 查找 查询 找 検索 探し 검색 찾
create: crea crear crie criar cree creer erstell* anlegen maak utwórz stwórz oluştur* buat* tạo созда* 创建 新建 建立 作成 作っ 만들 생성
generate: genera gere gerar genere* сгенер* 生成
add: añad* agreg* adicion* ajout* aggiung* hinzu* füge toevoeg* voeg dodaj ekle* tambah* thêm добав* 添加 追加 추가
write: escrib* escrev* ecri* scriv* schreib* schrijf napisz yaz tulis* viết напиш* запиш* 写 寫 書 써 작성
save: guarda* salva salvar salve enregistr* sauvegard* speicher* opslaan zapisz kaydet simpan lưu сохран* 保存 저장
update: cambia* actualiz* atualiz* altere mude modifica modifie modifique aggiorn* ändere* aktualisier* bearbeit* wijzig* zmień değiştir* güncelle* ubah sửa измени* обнови* исправ* 修改 更新 编辑 変更 編集 수정 변경 바꿔
delete: borra* elimina elimine apag* exclua supprim* efface* cancella lösch* entfern* verwijder* usuń sil hapus xóa удал* 删除 刪除 削除 消し 삭제 지워
move: mueve mover mova déplac* sposta* verschieb* verplaats* przenieś taşı pindah* перемест* перенес* 移动 移動 이동 옮
rename: renombr* renome* renomm* rinomin* umbenenn* benenne hernoem* переимен* 重命名 改名 名前を変 이름을
open: abre abrir abra ouvr* apri öffne* otwórz buka откр* 打开 開い 열어
close: cierra cerrar feche ferme* chiudi schließ* sluit zamknij kapat tutup закр* 关闭 閉じ 닫
run: ejecut* esegui ausführ* führe uruchom çalıştır jalankan chạy запуст* выполн* 运行 执行 実行 실행
stop: detén detener arrêt* stoppe zatrzymaj durdur останов* 停止 止め 중지
send: envia* envie envoi* envoy* invia manda mandar sende senden schick* stuur wyślij gönder* kirim* gửi отправ* 发送 送信 送っ 보내
remember: recuerd* lembr* souviens retiens rappel* ricord* merke erinner* onthoud zapamiętaj hatırla* ingat nhớ запомн* помни* 记住 记得 記住 覚え 기억
forget: olvid* esquec* oubli* dimentic* vergiss vergeet zapomnij unut забуд* 忘 잊
click: clic clique* clicca klick* klik* tıkla* нажм* кликн* 点击 點擊 クリック 클릭
screenshot: captura* bildschirmfoto schermata zrzut скриншот* снимок 截图 截圖 截屏 スクリーンショット 스크린샷
calculate: calcula calcule calcol* berechn* bereken* oblicz hesapla* hitung tính вычисл* посчита* 计算 計算 계산
sum: suma sumar soma somar somme somma summe addier* toplam* jumlah tổng сумм* слож* 加 总和 合計 足し 더하 합계
convert: convier* umwand* конверт* преобраз* 转换 変換 변환
translate: tradu* übersetz* vertaal перевед* 翻译 翻訳 번역
merge: fusiona fusionne* mescl* zusammenführ* слей объедин* 合并 マージ 병합
download: descarg* baix* télécharg* scaric* herunterlad* скача* 下载 ダウンロード 다운로드
play: reproducir toque joue* spiel* putar включи 播放 再生 재생 틀어
book: reserva reservar prenot* buche* pesan забронир* 预订 予約 예약
file: archivo* arquivo* fichero* fichier* datei* bestand* plik* dosya* berkas tệp файл* 文件 檔案 ファイル 파일
folder: carpeta* directorio* diretorio* dossier* répertoire* cartell* ordner* verzeichnis* katalog* klasör* папк* каталог* директор* 文件夹 目录 資料夾 フォルダ ディレクトリ 폴더 디렉
size: tamaño tamanho taille größe groß rozmiar boyut* ukuran размер* 大小 多大 サイズ 크기
content: contenido conteudo contenu* inhalt* содерж* 内容 내용
details: detalle* detalh* dettagl* подробн* информац* 详情 详细 信息 詳細 情報 정보
document: документ* 文档 文書 문서
image: imagen* imagem immagin* bild bilder foto* afbeelding* obraz* resim gambar изображен* картинк* фото* 图片 图像 画像 写真 이미지 사진
video: видео 视频 動画 영상
chart: grafico* graphique* diagramm график* диаграм* 图表 グラフ 차트
page: pagina paginas seite* strona strony stronę sayfa* halaman trang страниц* 页面 ページ 페이지
internet: интернет* 互联网 网上 インターネット 인터넷
website: sitio* sito webseite* situs сайт* 网站 网页 網頁 サイト 사이트
browser: navegador navigateur браузер* 浏览器 ブラウザ 브라우저
button: boton botao bouton pulsante knopf кнопк* 按钮 ボタン 버튼
repository: репозитор* 仓库 リポジトリ 저장소
issue: problema problemas incidencia* fehler* ошибк* проблем* 问题 工单 課題 이슈
commit: коммит* 提交 コミット 커밋
branch: rama branche zweig ветк* 分支 ブランチ 브랜치
comment: comenta* kommentar* комментар* 评论 コメント 댓글
log: registros journaux protokoll* логи журнал* 日志 ログ 로그
database: datenbank* базе базу базы 数据库 データベース 데이터베이스
table: tabla tablas tabela* tabell* таблиц* 表格 テーブル 테이블
user: usuario* utilisateur* utent* benutzer* gebruiker* użytkownik* kullanıcı* pengguna пользовател* 用户 ユーザー 사용자
note: nota notas notiz* заметк* 笔记 メモ 메모
message: mensaje* mensage* messaggi* nachricht bericht wiadomoś* mesaj* сообщен* 消息 メッセージ 메시지
email: correo* courriel* письм* почт* 邮件 メール 메일
meeting: reunion reuniones reuniao riunion* termin besprechung* spotkani* toplantı* rapat встреч* календар* 会议 日程 日历 会議 予定 회의 일정
task: tarea* tarefa* tâche* aufgabe* zadani* görev* tugas задач* 任务 待办 タスク 할일
time: hora heure uhr uhrzeit spät godzin* saat giờ врем* час 时间 几点 時間 何時 시간
date: fecha datum дата 日期 日付 날짜
weather: tiempo clima météo wetter* weer pogod* hava cuaca tiết погод* 天气 天氣 天気 날씨
news: noticia* actualités notizie nachrichten nieuws haber* berita новост* 新闻 资讯 ニュース 뉴스
trending: популярн* 热门 热榜 热搜 热点 趋势 榜 인기
route: ruta rota itinéraire percorso маршрут* 路线 経路 경로
location: ubicacion endereço adresse* indirizzo адрес* 位置 地址 地点 地图 住所 地図 위치 주소
train: tren trem treno zug поезд* 火车 列车 車票 电车 電車 기차
flight: vuelo* voo volo flug* рейс* 航班 机票 항공
recipe: receta* receita* recette* ricett* rezept* рецепт* 菜谱 食谱 レシピ 레시피
music: cancion* chanson* canzon* lied lagu музык* песн* 音乐 歌 音楽 음악 노래
movie: pelicula* filme* phim фильм* 电影 映画 영화
price: precio* preço* prix prezz* preis* cena fiyat* harga цен* 价格 価格 가격
stock: acciones aktie* акци* 股票 株 주식
`;
